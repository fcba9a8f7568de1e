/* A licence header. */
package shop;

import java.util.ArrayList;
import java.util.List;

/** Someone who buys. */
public class Customer {
    private static final int MOST_VOUCHERS = 3;

    private String name;
    private String email;
    private String phone;
    private String street;
    private String city;
    private String country;
    private String language;
    private String nickname;
    private int visits;
    private final List<Integer> vouchers = new ArrayList<>();
    private int vouchersSpent;

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public String getEmail() {
        return email;
    }

    public void setEmail(String email) {
        this.email = email;
    }

    public String getPhone() {
        return phone;
    }

    public void setPhone(String phone) {
        this.phone = phone;
    }

    public String getStreet() {
        return street;
    }

    public void setStreet(String street) {
        this.street = street;
    }

    public String getCity() {
        return city;
    }

    public void setCity(String city) {
        this.city = city;
    }

    public String getCountry() {
        return country;
    }

    public void setCountry(String country) {
        this.country = country;
    }

    public String getLanguage() {
        return language;
    }

    public void setLanguage(String language) {
        this.language = language;
    }

    public String getNickname() {
        return nickname;
    }

    public void setNickname(String nickname) {
        this.nickname = nickname;
    }

    public int getVisits() {
        return visits;
    }

    public void setVisits(int visits) {
        this.visits = visits;
    }

    /** Keeps a voucher, if it is worth something and there is room. */
    public boolean addVoucher(int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("A voucher must be worth something.");
        }
        if (vouchers.size() >= MOST_VOUCHERS) {
            return false;
        }
        return vouchers.add(cents);
    }

    /** The price after the best voucher, which is then gone. */
    public int spendVoucher(int price) {
        int best = bestVoucher(price);
        if (best > 0) {
            vouchers.remove(Integer.valueOf(best));
            vouchersSpent++;
        }
        return price - best;
    }

    public int getVouchersSpent() {
        return vouchersSpent;
    }

    private int bestVoucher(int price) {
        int best = 0;
        for (int voucher : vouchers) {
            if (voucher <= price) {
                best = Math.max(best, voucher);
            }
        }
        return best;
    }
}
